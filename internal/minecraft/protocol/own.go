package protocol

// Own is a sort of packet that we send, by what it shows. One can be left out without the others.
type Own uint8

// The sorts, from the one that a client is likeliest to choke on.
const (
	OwnEntities Own = iota
	OwnCompletions
	OwnParticles
	OwnSounds
	OwnTitles
	OwnActionBar
	OwnChat
	OwnProbes
	OwnSorts // how many there are
)

func (o Own) String() string {
	return [...]string{"holograms and ghosts", "command completion", "zone outlines", "sounds", "titles", "the action bar", "chat messages", "probes"}[o]
}

// SortOf takes a payload that this package has made.
func (v *Version) SortOf(payload []byte) Own {
	switch id, body := SplitPayload(payload); id {
	case v.ids[SpawnEntity], v.ids[setEntityData], v.ids[moveEntity], v.ids[RemoveEntities]:
		return OwnEntities
	case v.ids[TabReply], v.ids[CommandTree]:
		return OwnCompletions
	case v.ids[particles]:
		return OwnParticles
	case v.ids[namedSound]:
		return OwnSounds
	case v.ids[setTitle], v.ids[setSubtitle], v.ids[setTitleTimes]:
		return OwnTitles
	case v.ids[Probe]:
		return OwnProbes
	case v.ids[ActionBar]:
		return OwnActionBar
	default:
		if r := NewReader(body); !v.Has(ActionBar) && r.Bytes() != nil && r.Byte() == positionActionBar {
			return OwnActionBar
		}
		return OwnChat
	}
}
