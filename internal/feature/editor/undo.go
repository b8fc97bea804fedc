package editor

import (
	"errors"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
)

func (r *request) undo() error {
	last := r.lastEdit()
	if last == nil {
		return message{key: "nothing_to_undo"}
	}
	edit, err := r.Library.PlanUndo(last.edit)
	if errors.Is(err, course.ErrChanged) {
		r.forgetLastEdit() // or it would stand in the way of edits to other courses for good
	}
	if err != nil {
		return err
	}
	return r.propose(&proposal{
		edit: edit, isUndo: true, show: last.show,
		done: []message{{"undone", i18n.Args{"command": text.Literal(last.command)}}},
	})
}

func (r *request) remember(p *proposal) {
	r.mu.Lock()
	defer r.mu.Unlock()
	id := r.session.Conn.UUID
	r.history[id] = append(r.history[id], p)
	r.history[id] = r.history[id][max(0, len(r.history[id])-maxUndo):]
}

func (r *request) lastEdit() *proposal {
	r.mu.Lock()
	defer r.mu.Unlock()
	if edits := r.history[r.session.Conn.UUID]; len(edits) > 0 {
		return edits[len(edits)-1]
	}
	return nil
}

func (r *request) forgetLastEdit() {
	r.mu.Lock()
	defer r.mu.Unlock()
	id := r.session.Conn.UUID
	r.history[id] = r.history[id][:max(0, len(r.history[id])-1)]
}
