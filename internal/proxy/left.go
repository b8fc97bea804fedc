package proxy

// ClientLeft reports whether the client hung up before the server or the sidecar did. It is for the Observer's Closed.
func (c *Conn) ClientLeft() bool { return c.clientLeft && c.farewell.Load() == nil }
