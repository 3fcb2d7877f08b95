problem_format_version: 2025-09
name: Mischief
limits:
  time_limit: 0.3
  memory: 128
  output: 4
