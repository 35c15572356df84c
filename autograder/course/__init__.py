"""A course's settings, and the choices that staff make among them. None of its code runs here."""
