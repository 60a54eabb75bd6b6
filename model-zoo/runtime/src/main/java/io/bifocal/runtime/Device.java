package io.bifocal.runtime;

import io.bifocal.data.BadInputException;

/** Where tensors live: {@code cpu}, or a GPU such as {@code cuda:0}. */
public record Device(String name) {
    public static final Device CPU = new Device("cpu");

    public Device {
        if (!name.matches("cpu|cuda:\\d{1,2}")) {
            throw new BadInputException("A device is cpu or cuda:N, such as cuda:0, but this is " + name + ".");
        }
    }

    public boolean gpu() {
        return name.startsWith("cuda");
    }

    /** Which GPU. */
    public int index() {
        return Integer.parseInt(name.substring("cuda:".length()));
    }

    @Override
    public String toString() {
        return name;
    }
}
