c23:
  like: c11
  name: C23
  rank: 110
  off_with: c
  platforms: {dmoj: [C23]}
  flags: [-O2, -std=gnu2x, -pipe, -fstack-clash-protection, -fsigned-char, -DONLINE_JUDGE]
