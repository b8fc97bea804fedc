package protocol

import "slices"

//go:generate node versions_generate.js

// The protocol numbers at which something that we read or write changed.
const (
	V1_8    = 47
	V1_9    = 107
	V1_9_1  = 108
	V1_10   = 210
	V1_11   = 315
	V1_12   = 335
	V1_13   = 393
	V1_14   = 477
	V1_15   = 573
	V1_16   = 735
	V1_16_2 = 751
	V1_17   = 755
	V1_18_2 = 758
	V1_19   = 759
	V1_19_1 = 760
	V1_19_3 = 761
	V1_19_4 = 762
	V1_20_2 = 764
	V1_20_3 = 765
	V1_20_5 = 766
	V1_21   = 767
	V1_21_2 = 768
	V1_21_4 = 769
	V1_21_5 = 770
	V1_21_6 = 771
	V1_21_9 = 773
	V26_2   = 776
	V26_3   = 777
)

// Version is one protocol: the releases that speak it and its packet ids.
type Version struct {
	Protocol int32
	// Name is the latest release that speaks this protocol, such as "1.20.4".
	Name string
	// First is the earliest, such as "1.20.3".
	First string

	// armorStand and dust are the numbers of the entity and the particle that we show.
	armorStand, dust int32

	ids   [kindCount]int32
	kinds [directionCount][readingCount][256]Kind // by id
}

func newVersion(protocol int32, first, latest string, armorStand, dust int32) *Version {
	v := &Version{Protocol: protocol, Name: latest, First: first, armorStand: armorStand, dust: dust}
	for kind, p := range packets {
		if v.ids[kind] = p.id(protocol); v.ids[kind] >= 0 {
			v.kinds[p.direction][p.reading][v.ids[kind]] = Kind(kind)
		}
	}
	return v
}

func (v *Version) kind(d direction, r reading, id int32) Kind {
	if byID := &v.kinds[d][r]; id >= 0 && int(id) < len(byID) {
		return byID[id]
	}
	return Other
}

// Lookup finds a released protocol. Snapshots are not in the table.
func Lookup(protocol int32) (*Version, bool) {
	i := slices.IndexFunc(versions, func(v *Version) bool { return v.Protocol == protocol })
	if i < 0 {
		return nil, false
	}
	return versions[i], true
}

// Versions lists the table, oldest first.
func Versions() []*Version { return slices.Clone(versions) }

// Serverbound names a packet that a client sends in play.
func (v *Version) Serverbound(id int32) Kind { return v.kind(playServerbound, readWhole, id) }

// Clientbound names a packet that a server sends in play.
func (v *Version) Clientbound(id int32) Kind { return v.kind(playClientbound, readWhole, id) }

// Peeked names a packet that a server sends in play, and of which only the
// first bytes matter. To Clientbound it is Other.
func (v *Version) Peeked(id int32) Kind { return v.kind(playClientbound, readHead, id) }

// EntityMove names a packet that a server sends in play to move an entity. To Clientbound it is Other.
func (v *Version) EntityMove(id int32) Kind { return v.kind(playClientbound, readWhileRiding, id) }

// ConfigurationServerbound names a packet that a client sends in configuration.
func (v *Version) ConfigurationServerbound(id int32) Kind {
	return v.kind(configurationServerbound, readWhole, id)
}

// ConfigurationClientbound names a packet that a server sends in configuration.
func (v *Version) ConfigurationClientbound(id int32) Kind {
	return v.kind(configurationClientbound, readWhole, id)
}

// ID is the packet's id, or -1 if this version has no such packet.
func (v *Version) ID(kind Kind) int32 { return v.ids[kind] }

// Has reports whether this version has the packet.
func (v *Version) Has(kind Kind) bool { return v.ids[kind] >= 0 }

// AppendID starts a payload. The version must have the packet.
func (v *Version) AppendID(dst []byte, kind Kind) []byte { return AppendVarInt(dst, v.ids[kind]) }
