problem_format_version: 2025-09
name: Sobe e Desce
uuid: faca0f99-479d-4ebc-8e0b-936e129d0c70
source: Ondřej Lhoták, Waterloo programming contest; UVa 11459
limits:
  time_limit: 3
  memory: 256
  output: 64
