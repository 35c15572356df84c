GENERATORS = {'factor.txt': lambda rng: b'2'}
