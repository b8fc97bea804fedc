package i18n

import (
	"fmt"
	"time"

	"tasidecar/internal/minecraft/text"
)

// Clock writes a time as mm:ss.mmm, or as h:mm:ss.mmm from an hour.
func Clock(d time.Duration) string {
	return string(AppendClock(nil, d))
}

// ClockIf is Clock, or a dash for a run that is not timed.
func ClockIf(timed bool, d time.Duration) string {
	if !timed {
		return "-"
	}
	return Clock(d)
}

// AppendClock is Clock for callers that must not allocate.
func AppendClock(dst []byte, d time.Duration) []byte {
	ms := max(0, d.Milliseconds())
	if ms >= 3_600_000 {
		dst = append(appendDigits(dst, ms/3_600_000, 1), ':')
	}
	dst = append(appendDigits(dst, ms/60_000%60, 2), ':')
	dst = append(appendDigits(dst, ms/1000%60, 2), '.')
	return appendDigits(dst, ms%1000, 3)
}

func appendDigits(dst []byte, n int64, width int) []byte {
	if n >= 10 || width > 1 {
		dst = appendDigits(dst, n/10, width-1)
	}
	return append(dst, '0'+byte(n%10))
}

// Gap writes a difference between two times with its sign: -0.250, ±0.000, +01:02.350.
func Gap(d time.Duration) string {
	sign := "±"
	if d > 0 {
		sign = "+"
	} else if d < 0 {
		sign = "-"
	}
	if d.Abs() < time.Minute {
		return fmt.Sprintf("%s%.3f", sign, d.Abs().Seconds())
	}
	return sign + Clock(d.Abs())
}

// Time is Clock as a message's argument.
func Time(d time.Duration) text.Text { return text.Literal(Clock(d)) }

// Compared is the Gap from before to now: green when ahead and red when behind.
// It is empty when before is zero, since there is nothing to compare with.
func Compared(now, before time.Duration) text.Text {
	if before == 0 {
		return nil
	}
	color := "&7"
	if now < before {
		color = "&a"
	} else if now > before {
		color = "&c"
	}
	return text.Parse(color + Gap(now-before))
}
