right:
  :created_at: 2026-10-09 12:00:00 Z
late:
  :created_at: 2026-10-11 12:00:00 Z
wrong:
  :created_at: 2026-10-09 12:00:00 Z
half:
  :created_at: 2026-10-09 12:00:00 Z
