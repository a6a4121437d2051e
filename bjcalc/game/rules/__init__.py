"""A game's rules as data: each rule, shorthand, rules files and presets."""
