package movement

// endWatch notices tick ends that come from the timer of ViaBackwards, by their
// order alone, which no link can change. A client's tick is its keys, if they have
// changed, then one move at most, then its end. The translator works the keys out from
// the moves, and sends them just before its next end. So a player's first step shows it.
type endWatch struct {
	moved    bool // since the last end
	overfull bool // and something has followed the move
}

func (w *endWatch) move() { w.moved, w.overfull = true, w.moved }

func (w *endWatch) keys() { w.overfull = w.moved }

// end reports whether a tick end is made up. A bot that ends no ticks is never judged.
func (w *endWatch) end() (madeUp bool) {
	madeUp, *w = w.overfull, endWatch{}
	return madeUp
}
