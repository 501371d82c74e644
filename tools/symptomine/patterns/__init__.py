"""Sequential patterns and the new terms in them, after Martin, Battistelli and Charnois."""
