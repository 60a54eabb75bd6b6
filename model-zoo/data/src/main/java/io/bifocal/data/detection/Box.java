package io.bifocal.data.detection;

/** An upright rectangle around an object. Its holder says in which unit. */
public record Box(int classId, double x1, double y1, double x2, double y2) {
    double area() {
        return (x2 - x1) * (y2 - y1);
    }

    double iou(Box other) {
        double width = Math.min(x2, other.x2) - Math.max(x1, other.x1);
        double height = Math.min(y2, other.y2) - Math.max(y1, other.y1);
        return width <= 0 || height <= 0 ? 0 : width * height / (area() + other.area() - width * height);
    }
}
