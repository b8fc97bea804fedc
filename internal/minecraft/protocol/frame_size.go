package protocol

// InflatedSize is what a compressed frame says that it inflates to, and 0 for any other.
func (f Frame) InflatedSize(threshold int) int {
	_, size, _ := f.content(threshold)
	return size
}
