problem_format_version: 2025-09
name: Bits, at most K
uuid: 8634cf68-2451-4349-86cb-e9fc15280749
source: A variant of Bits, Olimpíada Brasileira de Informática 2017, phase 3
limits:
  time_limit: 1
  memory: 256
