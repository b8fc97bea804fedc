package movement

import (
	"slices"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

//go:generate node mounts_generate.js

// maxMounts is how many rideable entities are remembered for one client. One
// more is of unknown kind, which a course with a list of mounts refuses.
const maxMounts = 4096

// mountTable gives the entity types of each kind of mount, from a protocol on.
type mountTable struct {
	from  int32
	types map[timing.Mount][]int32
}

// oldObjects has the types that SpawnEntity used before 1.14.
var oldObjects = map[int32]timing.Mount{1: timing.MountBoat, 10: timing.MountMinecart}

// mountOfType gives 0 for an entity that is none of the named kinds.
func mountOfType(v *protocol.Version, kind protocol.Kind, entityType int32) timing.Mount {
	if kind == protocol.SpawnEntity && v.Protocol < protocol.V1_14 {
		return oldObjects[entityType]
	}
	for _, table := range slices.Backward(mountTypes) {
		if table.from > v.Protocol {
			continue
		}
		for mount, types := range table.types {
			if slices.Contains(types, entityType) {
				return mount
			}
		}
		break
	}
	return 0
}

// spawnEntity remembers what can be ridden, since getting on names only the entity.
func (r *Reader) spawnEntity(kind protocol.Kind, body []byte) error {
	entity, entityType, err := r.version.ReadEntityType(kind, body)
	if err != nil {
		return err
	}
	delete(r.status.mounts, entity)
	if mount := mountOfType(r.version, kind, entityType); mount != 0 && len(r.status.mounts) < maxMounts {
		if r.status.mounts == nil {
			r.status.mounts = map[int32]timing.Mount{}
		}
		r.status.mounts[entity] = mount
	}
	return nil
}
