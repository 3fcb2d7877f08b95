problem_format_version: 2025-09
name: Visita entre cidades
uuid: 25f9cd0e-ba17-4c80-a332-210d95088b02
source: Olimpíada Brasileira de Informática 2017, phase 3
limits:
  time_limit: 1
  memory: 256
