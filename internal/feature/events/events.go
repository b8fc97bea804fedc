// Package events shows the config's tournaments in the game: announcements, standings, and a runner's place
// after a finish. The records do the ranking, and package gameserver has their objectives and prizes.
package events

import (
	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

type events struct {
	feature.Parts
	// The rest belongs to announce.
	server  string // tells this sidecar from the others on a network, over restarts too
	failing bool
}

// New gives /ta event and the announcements.
func New(parts feature.Parts) session.Feature {
	e := &events{Parts: parts}
	return session.Feature{
		Verbs:   []session.Verb{{Name: "event", Help: "help_event", MaxWords: session.AnyWords, Complete: offerEvents, Run: e.show}},
		Receipt: e.tellPlaces,
		Refresh: e.announce,
	}
}

func boardOf(event course.Event) records.Board {
	return records.OverallBoard(records.InEvent(event.ID))
}
