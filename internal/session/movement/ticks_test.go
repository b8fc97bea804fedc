package movement_test

import (
	"testing"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
)

func TestEachKindOfTick(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		s.move(protocol.MovePos, 1)
		s.move(protocol.MovePosRot, 2)
		s.move(protocol.MoveRot, 0)
		s.move(protocol.MoveStatus, 0)
		s.want("move 1, move 2, idle, idle")
	})
	onVersions(t, protocol.V1_21_2, newest, func(s *script) {
		s.move(protocol.MovePos, 1)
		s.client(s.packet(protocol.TickEnd), s.packet(protocol.TickEnd))
		s.want("move 1, end, end")
	})
}

func TestMovesInFlightAreTicksAndAnswersAreNot(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		s.teleport(2, 50)
		s.teleport(3, 60)
		s.move(protocol.MovePosRot, 1)
		s.answer(2, 50)
		s.move(protocol.MovePosRot, 51)
		s.answer(3, 60)
		s.move(protocol.MovePosRot, 61)
		s.want("teleported, teleported, move 1, answered 50, move 51, answered 60, move 61")
	})
}

func TestRelativeTeleportsStartWhereTheClientIs(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		for _, c := range []struct {
			by, from, to float64
			want         string
		}{
			{5, 0.25, 5.25, "teleported, move 0.25, answered 5.25"},
			{0, 5.5, 5.5, "teleported, move 5.5, answered 5.5"}, // as when only the view is turned
			{1, 5.75, 6.7501, "teleported, move 5.75, answered 6.7501"},
		} {
			s.server(sim.Teleport(s.v, protocol.Target{ID: 2, Pos: protocol.Position{X: c.by}, Relative: 7}))
			s.move(protocol.MovePosRot, c.from)
			s.answer(2, c.to)
			s.want(c.want)
		}
	})
}

func TestASkippedTeleportDoesNotLeaveZonesOff(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		s.teleport(2, 50)
		s.teleport(3, 60)
		s.answer(3, 60)
		s.want("teleported, teleported, answered 50, answered 60")
	})
}

func TestBotsThatAcceptFirstOn1_21_2(t *testing.T) {
	onVersions(t, protocol.V1_21_2, protocol.V1_21_2, func(s *script) {
		s.teleport(2, 50)
		s.client(s.packet(protocol.AcceptTeleport, 2))
		s.move(protocol.MovePosRot, 50)
		s.want("teleported, answered 50")
	})
}

func TestAnAcceptCannotHideAStep(t *testing.T) {
	onVersions(t, protocol.V1_9, protocol.V26_2, func(s *script) {
		s.client(s.packet(protocol.AcceptTeleport, 99))
		s.move(protocol.MovePosRot, 1)
		s.want("move 1")

		for _, kind := range []protocol.Kind{protocol.MovePos, protocol.MovePosRot} {
			s.teleport(2, 50)
			s.client(s.packet(protocol.AcceptTeleport, 2))
			s.move(kind, 51)
			s.want("teleported, answered 50, move 51")
		}
	})
	onVersions(t, protocol.V26_3, newest, func(s *script) {
		s.teleport(2, 50)
		s.answer(2, 51)
		s.want("teleported, answered 50")
	})
}

func TestUnansweredTeleportsAreBounded(t *testing.T) {
	onVersions(t, oldest, protocol.V1_8, func(s *script) {
		for range 1024 {
			s.teleport(0, 1)
		}
		if s.FromServer(s.now, protocol.Teleport, make([]byte, 33)) == nil {
			s.Error("teleport 1025 was taken")
		}
	})
}

func TestTheMoveBeforeUsingAnItem(t *testing.T) {
	onVersions(t, protocol.V1_17, protocol.V1_20_5, func(s *script) {
		useItem := s.packet(protocol.UseItem, 0)
		s.move(protocol.MovePosRot, 1)
		s.want("move 1") // a real step is never held

		s.move(protocol.MovePosRot, 1.0001)
		s.server(s.packet(protocol.Velocity, self))
		s.client(useItem)
		s.move(protocol.MovePos, 2)
		s.want("pushed, move 2")

		s.move(protocol.MovePosRot, 2) // a reminder
		s.move(protocol.MovePosRot, 2)
		s.client(useItem)
		s.move(protocol.MovePos, 3)
		s.want("move 2, move 3")

		s.mount()
		s.move(protocol.MovePosRot, 30)
		s.client(useItem)
		s.move(protocol.MoveRot, 0)
		s.want("idle")
	})
}

func TestRotationAnswers(t *testing.T) {
	onVersions(t, protocol.V1_21_2, newest, func(s *script) {
		s.server(append(protocol.AppendFloat32(s.packet(protocol.Rotate), 90), make([]byte, 6)...))
		turn := func(yaw float32, ground bool) {
			s.client(sim.Move(s.v, protocol.MoveRot, protocol.Move{Yaw: yaw, Ground: ground}))
		}
		turn(10, false)
		turn(90, true)
		s.want("idle, idle")
		turn(90, false)
		s.want("")
		turn(90, false)
		s.want("idle")
	})
}

func TestVehicleEchoes(t *testing.T) {
	onVersions(t, protocol.V1_9, newest, func(s *script) {
		s.mount()
		s.steer(1)
		s.server(s.placed(protocol.VehicleTeleport, 0.5))
		s.steer(2)
		s.client(s.placed(protocol.MoveVehicle, 0.5))
		s.steer(1.5)
		s.want("idle, vehicle 1, teleported, idle, vehicle 2, answered 0.5, idle, vehicle 1.5")

		s.client(s.placed(protocol.MoveVehicle, 3))
		s.want("") // an echo of nothing

		// The player loses the reins, so the echo never comes.
		s.server(s.placed(protocol.VehicleTeleport, 1))
		s.move(protocol.MoveRot, 0)
		s.move(protocol.MoveRot, 0)
		s.want("teleported, idle, answered 1, idle")
		s.server(s.placed(protocol.VehicleTeleport, 1))
		s.want("")

		s.server(s.packet(protocol.Passengers, boat+1, 0))
		s.want("")
		s.server(s.packet(protocol.Passengers, boat, 1, 3))
		s.steer(4)
		s.want("riding false, idle")
	})
}

func TestGettingOff(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		s.mount()
		s.removeBoat()
		s.want("riding false")
	})
	onVersions(t, oldest, protocol.V1_8, func(s *script) {
		s.server(s.packet(protocol.AttachEntity, 0, 0, 0, self, 0, 0, 0, boat, 1))
		s.want("") // a leash
		s.mount()
		s.server(s.packet(protocol.AttachEntity, 0, 0, 0, self, 255, 255, 255, 255, 0))
		s.want("riding false")
	})
}

func TestTeleportsOfAVehicleAndItsRider(t *testing.T) {
	onVersions(t, protocol.V1_21_2, newest, func(s *script) {
		s.mount()
		s.teleport(2, 50)
		s.answer(2, 0.5)
		s.want("teleported, answered 0.5") // a rider stays put

		s.teleportEntity(boat+1, 100)
		s.client(s.placed(protocol.MoveVehicle, 100))
		s.want("")
		s.teleportEntity(boat, 100)
		s.client(s.placed(protocol.MoveVehicle, 100))
		s.want("teleported, answered 100")

		s.removeBoat()
		s.teleportEntity(boat, 200)
		s.steer(101)
		if s.v.Protocol < protocol.V26_3 {
			s.move(protocol.MovePosRot, 200)
		}
		s.move(protocol.MovePosRot, 200)
		s.want("riding false, teleported, answered 200, idle, move 200")
		s.teleportEntity(boat, 300)
		s.want("")
	})
}
