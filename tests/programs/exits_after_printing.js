// Node drops what a pipe has not yet taken when the process exits.
process.stdout.write("x".repeat(3 << 20));
process.exit(0);
