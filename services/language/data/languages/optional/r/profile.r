# R reads this before each program. It allows no deeper nesting than this.
options(expressions = 500000)
