"""Stage two: a shoe goes in, and every choice and value comes out."""
