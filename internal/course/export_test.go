package course

// Most tests read real configs, and package config imports this one. So they stand outside it, and see these.

var ErrDamaged = errDamaged

func (c *Course) ScriptWorld() string { return c.scriptWorld }

func (c Course) With(scriptWorld string, entry Entry) *Course {
	c.sourceWorld, c.scriptWorld, c.home, c.entry = scriptWorld, scriptWorld, scriptWorld, entry
	return &c
}
