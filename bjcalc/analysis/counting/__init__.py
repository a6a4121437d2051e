"""Shoes that are dealt down: card counting and the cut card."""
