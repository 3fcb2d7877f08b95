problem_format_version: 2025-09
type: scoring
name: Bits
uuid: fe8b6f4c-925b-47b6-a2bf-62373ebf10ca
source: Olimpíada Brasileira de Informática 2017, phase 3
limits:
  time_limit: 1
  memory: 256
