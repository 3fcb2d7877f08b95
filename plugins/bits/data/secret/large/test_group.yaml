max_score: 80
