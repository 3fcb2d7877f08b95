const kept = [];
for (;;) kept.push(new Array(10000).fill(0.5));
