package io.bifocal.workers.activity;

import io.temporal.activity.Activity;
import org.springframework.stereotype.Component;

/** Starts the pulse of each activity, and tells them all when the worker stops. */
@Component
public class Pulses {
    private volatile boolean stopping;

    /** Call this on the activity's own thread. */
    public Pulse start() {
        return new Pulse(Activity.getExecutionContext(), () -> stopping);
    }

    public void stopAll() {
        stopping = true;
    }
}
