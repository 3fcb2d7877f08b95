problem_format_version: 2025-09
name: Gomoku
uuid: 53e42a49-0ab7-4977-8671-e59d2a0da589
source: Olimpíada Brasileira de Informática 2017, phase 3
limits:
  time_limit: 1
  memory: 256
