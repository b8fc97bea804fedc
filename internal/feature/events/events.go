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
	failing bool // belongs to announce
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
