package timing

// Stored gives what a trace holds and a Report leaves out: its course, and the
// yaw and pitch, in degrees, of each tick from tick 0 on that has a position.
func Stored(trace []byte) (course string, facings [][2]float32) {
	t, err := parseTrace(trace, false)
	if err != nil {
		panic(err)
	}
	for _, s := range t.samples {
		if s.kind == sampleStart {
			facings = facings[len(facings)-1-int(s.value):]
		} else if s.kind == sampleTick && s.placed {
			facings = append(facings, [2]float32{float32(s.facing[0]) * 360 / 256, float32(s.facing[1]) * 360 / 256})
		}
	}
	return t.course, facings
}
