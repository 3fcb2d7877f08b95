cpp11:
  like: cpp
  name: C++11
  rank: 110
  off_with: cpp
  platforms: {dmoj: [CPP11]}
  flags: [-O2, -std=gnu++11, -pipe, -fstack-clash-protection, -fsigned-char, -DONLINE_JUDGE]
  # No judge's standard replaces the one that was chosen.
  dialects:
    "@(icpc|cms|boca|judge0/*|sandbox-fusion)": {drop: [-DONLINE_JUDGE]}
    cms: {flags: [-DEVAL]}
