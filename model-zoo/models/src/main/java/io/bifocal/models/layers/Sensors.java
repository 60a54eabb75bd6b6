package io.bifocal.models.layers;

/** Which sensors a network reads. With one, it has nothing to fuse and serves as a baseline. */
public enum Sensors {
    BOTH,
    RGB,
    AUX;

    public boolean includes(Sensor sensor) {
        return this != (sensor == Sensor.RGB ? AUX : RGB);
    }
}
