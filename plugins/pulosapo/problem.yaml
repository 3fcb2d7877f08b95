problem_format_version: 2025-09
name: Pulo do Sapo
uuid: 0bfc7a6c-f9a8-4069-ab29-e48cb5d082fd
source: Olimpíada Brasileira de Informática 2011, phase 1
limits:
  time_limit: 1
  memory: 256
