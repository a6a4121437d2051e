"""The game itself: cards, hands, shoes, rules, charts and the course of a round."""
