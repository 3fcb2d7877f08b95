"""The command juiz-eval."""
