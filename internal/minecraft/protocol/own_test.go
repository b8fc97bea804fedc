package protocol

import (
	"testing"

	"tasidecar/internal/minecraft/text"
)

func TestEveryPacketOfOursHasItsSort(t *testing.T) {
	words := text.Literal("words")
	for _, v := range Versions() {
		completion := v.AppendID(nil, CommandTree)
		if v.Has(TabReply) {
			completion = v.AppendTabReply(nil, []string{"ta"})
		}
		for want, payloads := range [OwnSorts][][]byte{
			OwnEntities: {
				v.AppendSpawnStand(nil, 1, Position{}, 0), v.AppendStandData(nil, 1, words, true),
				v.AppendMoveEntity(nil, 1, Position{}, 0), v.AppendRemoveEntity(nil, 1),
			},
			OwnCompletions: {completion},
			OwnParticles:   {v.AppendDust(nil, Position{}, 0)},
			OwnSounds:      {v.AppendID(nil, namedSound)},
			OwnTitles:      {v.AppendTitle(nil, words), v.AppendID(nil, setSubtitle), v.AppendID(nil, setTitleTimes)},
			OwnActionBar:   {v.AppendActionBar(nil, words)},
			OwnChat:        {v.AppendChat(nil, words)},
			OwnProbes:      {v.AppendProbe(nil, 1)},
		} {
			for _, payload := range payloads {
				if got := v.SortOf(payload); got != Own(want) {
					t.Errorf("%s: % x is one of %v, want %v", v.Name, payload, got, Own(want))
				}
			}
		}
	}
}
