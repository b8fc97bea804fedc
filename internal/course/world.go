package course

// IsIn reports whether the course lies in a world, as a client or a script names it.
func (c *Course) IsIn(world string) bool { return world == c.World || world == c.scriptWorld }
