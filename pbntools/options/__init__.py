"""Every option, declared once, and the way in which each face spells it."""
