problem_format_version: 2025-09
name: Zip
uuid: 1244dcfa-205b-4cb8-905a-3975bfe95101
source: Olimpíada Brasileira de Informática 2017, phase 3
limits:
  time_limit: 1
  memory: 256
