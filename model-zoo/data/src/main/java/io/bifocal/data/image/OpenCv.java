package io.bifocal.data.image;

import static org.bytedeco.opencv.global.opencv_core.CV_16U;
import static org.bytedeco.opencv.global.opencv_core.CV_32F;
import static org.bytedeco.opencv.global.opencv_core.CV_64F;
import static org.bytedeco.opencv.global.opencv_core.CV_8U;
import static org.bytedeco.opencv.global.opencv_core.CV_8UC;
import static org.bytedeco.opencv.global.opencv_core.extractChannel;
import static org.bytedeco.opencv.global.opencv_core.setNumThreads;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMREAD_ANYCOLOR;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMREAD_ANYDEPTH;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMREAD_UNCHANGED;
import static org.bytedeco.opencv.global.opencv_imgcodecs.imdecode;
import static org.bytedeco.opencv.global.opencv_imgcodecs.imencode;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_BGR2GRAY;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_BGR2RGB;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_GRAY2RGB;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_RGB2BGR;
import static org.bytedeco.opencv.global.opencv_imgproc.FONT_HERSHEY_PLAIN;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_AREA;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_NEAREST;
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;
import static org.bytedeco.opencv.global.opencv_imgproc.putText;
import static org.bytedeco.opencv.global.opencv_imgproc.rectangle;
import static org.bytedeco.opencv.global.opencv_imgproc.resize;
import static org.bytedeco.opencv.global.opencv_imgproc.warpPerspective;

import io.bifocal.data.BadInputException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Point;
import org.bytedeco.opencv.opencv_core.Rect;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.bytedeco.opencv.opencv_core.Size;

/**
 * Pixels in native memory, grey or in OpenCV's colour order. This is the only class that touches OpenCV, so that
 * everything but reading and writing files works without it.
 */
final class OpenCv implements AutoCloseable {
    static {
        // JavaCPP refuses to allocate once the process outgrows a multiple of the heap, as one that trains does.
        System.getProperties().putIfAbsent("org.bytedeco.javacpp.maxPhysicalBytes", "0");
        // Callers already work on one image a thread.
        setNumThreads(0);
    }

    private final Mat pixels;

    private OpenCv(Mat pixels) {
        this.pixels = pixels;
    }

    /** Upright, with one channel or three, at the file's own depth. */
    static OpenCv decode(byte[] file) {
        return decode(file, IMREAD_ANYCOLOR | IMREAD_ANYDEPTH);
    }

    /** The opacity of a file that has it. OpenCV drops that of some grey files. */
    static Levels alpha(byte[] file) {
        try (OpenCv decoded = decode(file, IMREAD_UNCHANGED)) {
            if (decoded.pixels.channels() != 4) {
                throw new BadInputException("This kind of transparency cannot be read. Save the image without it.");
            }
            try (OpenCv alpha = made(target -> extractChannel(decoded.pixels, target, 3))) {
                return alpha.levels();
            }
        }
    }

    static OpenCv of(int width, int height, int channels, byte[] values) {
        var image = new Mat(height, width, CV_8UC(channels));
        image.data().put(values);
        if (channels == 3) {
            cvtColor(image, image, COLOR_RGB2BGR);
        }
        return new OpenCv(image);
    }

    int width() {
        return pixels.cols();
    }

    int height() {
        return pixels.rows();
    }

    boolean hasEightBits() {
        return pixels.depth() == CV_8U;
    }

    boolean isGrey() {
        return pixels.channels() == 1;
    }

    /** Of 8-bit pixels. */
    Image image() {
        try (OpenCv rgb = converted(isGrey() ? COLOR_GRAY2RGB : COLOR_BGR2RGB)) {
            return new Image(width(), height(), rgb.bytes());
        }
    }

    /** Of 8-bit pixels. */
    byte[] bytes() {
        byte[] bytes = new byte[width() * height() * pixels.channels()];
        pixels.data().get(bytes);
        return bytes;
    }

    OpenCv grey() {
        return isGrey() ? new OpenCv(new Mat(pixels)) : converted(COLOR_BGR2GRAY);
    }

    /** One value a pixel, or red, green and blue. */
    Levels levels() {
        try (OpenCv ordered = pixels.channels() == 3 ? converted(COLOR_BGR2RGB) : grey();
                OpenCv floats = made(target -> ordered.pixels.convertTo(target, CV_32F))) {
            float[] values = new float[width() * height() * pixels.channels()];
            new FloatPointer(floats.pixels.data()).get(values);
            return new Levels(width(), height(), values);
        }
    }

    /** An even grid of the pixels inside a border. It costs the same whatever the image's size. */
    OpenCv sampled(int border, int side) {
        try (Rect inside = new Rect(border, border, width() - 2 * border, height() - 2 * border);
                Mat view = new Mat(pixels, inside);
                Size size = new Size(side, side)) {
            return made(target -> resize(view, target, size, 0, 0, INTER_NEAREST));
        }
    }

    OpenCv averaged(int side) {
        try (Size size = new Size(side, side)) {
            return made(target -> resize(pixels, target, size, 0, 0, INTER_AREA));
        }
    }

    /** Bilinear, and black where this image does not reach. The matrix is 3 × 3, row by row. */
    OpenCv warped(double[] matrix, int width, int height) {
        try (Mat homography = new Mat(3, 3, CV_64F);
                Size size = new Size(width, height)) {
            new DoublePointer(homography.data()).put(matrix);
            return made(target -> warpPerspective(pixels, target, homography, size));
        }
    }

    void draw(Outline outline) {
        int colour = outline.colour();
        try (Scalar ink = new Scalar(colour & 255, colour >> 8 & 255, colour >> 16, 0);
                Point corner = new Point(outline.left(), outline.top());
                Point opposite = new Point(outline.right(), outline.bottom());
                Point start = new Point(outline.left(), Math.max(outline.top() - 3, 10))) {
            rectangle(pixels, corner, opposite, ink);
            putText(pixels, outline.caption(), start, FONT_HERSHEY_PLAIN, 1, ink);
        }
    }

    /** Of every fourth row, which tells pictures apart for a quarter of the cost. */
    int checksum() {
        int row = (int) (width() * pixels.elemSize());
        ByteBuffer bytes = pixels.data().capacity((long) row * height()).asByteBuffer();
        var checksum = new CRC32C();
        for (int start = 0; start < bytes.capacity(); start += 4 * row) {
            checksum.update(bytes.slice(start, row));
        }
        return (int) checksum.getValue();
    }

    byte[] encode(String extension, int... options) {
        try (BytePointer encoded = new BytePointer();
                var settings = new IntPointer(options)) {
            if (!imencode(extension, pixels, encoded, settings)) {
                throw new IllegalStateException(
                        "OpenCV could not encode %d × %d pixels as %s.".formatted(width(), height(), extension));
            }
            byte[] file = new byte[(int) encoded.limit()];
            encoded.get(file);
            return file;
        }
    }

    @Override
    public void close() {
        pixels.close();
    }

    private static OpenCv decode(byte[] file, int flags) {
        try (Mat encoded = new Mat(1, file.length, CV_8U)) {
            encoded.data().put(file);
            Mat decoded = imdecode(encoded, flags);
            if (decoded.empty()) {
                decoded.close();
                throw new BadInputException(ImageHeader.DAMAGED);
            }
            // Colour conversion and resizing take only 8-bit, 16-bit and float values.
            if (decoded.depth() != CV_8U && decoded.depth() != CV_16U && decoded.depth() != CV_32F) {
                decoded.convertTo(decoded, CV_32F);
            }
            return new OpenCv(decoded);
        }
    }

    private OpenCv converted(int conversion) {
        return made(target -> cvtColor(pixels, target, conversion));
    }

    private static OpenCv made(Consumer<Mat> fill) {
        var target = new Mat();
        fill.accept(target);
        return new OpenCv(target);
    }
}
