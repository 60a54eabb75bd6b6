package io.bifocal.data.image;

import static org.bytedeco.opencv.global.opencv_core.CV_16U;
import static org.bytedeco.opencv.global.opencv_core.CV_32F;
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
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;

import io.bifocal.data.BadInputException;
import java.util.function.Function;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.opencv.opencv_core.Mat;

/** The only class that touches OpenCV, so that everything but reading and writing files works without it. */
final class OpenCv {
    static {
        // JavaCPP refuses to allocate once the process outgrows a multiple of the heap, as one that trains does.
        System.getProperties().putIfAbsent("org.bytedeco.javacpp.maxPhysicalBytes", "0");
        // Callers already work on one image a thread.
        setNumThreads(0);
    }

    private OpenCv() {}

    /** Three channels, upright. {@code narrow} is given the values of a file that has more than 8 bits. */
    static Image picture(byte[] file, Function<Levels, Image> narrow) {
        try (Mat decoded = decode(file, IMREAD_ANYCOLOR | IMREAD_ANYDEPTH);
                Mat rgb = new Mat()) {
            if (decoded.depth() != CV_8U) {
                return narrow.apply(levels(decoded, decoded.channels() == 1 ? COLOR_GRAY2RGB : COLOR_BGR2RGB));
            }
            cvtColor(decoded, rgb, decoded.channels() == 1 ? COLOR_GRAY2RGB : COLOR_BGR2RGB);
            byte[] pixels = new byte[rgb.cols() * rgb.rows() * 3];
            rgb.data().get(pixels);
            return new Image(rgb.cols(), rgb.rows(), pixels);
        }
    }

    /** One channel, upright. */
    static Levels grey(byte[] file) {
        try (Mat decoded = decode(file, IMREAD_ANYCOLOR | IMREAD_ANYDEPTH)) {
            return decoded.channels() == 1 ? levels(decoded) : levels(decoded, COLOR_BGR2GRAY);
        }
    }

    /** The opacity of a file that has it. OpenCV drops that of some grey files. */
    static Levels alpha(byte[] file) {
        try (Mat decoded = decode(file, IMREAD_UNCHANGED);
                Mat alpha = new Mat()) {
            if (decoded.channels() != 4) {
                throw new BadInputException("This kind of transparency cannot be read. Save the image without it.");
            }
            extractChannel(decoded, alpha, 3);
            return levels(alpha);
        }
    }

    static byte[] png(int width, int height, int channels, byte[] values) {
        try (Mat image = new Mat(height, width, CV_8UC(channels));
                BytePointer encoded = new BytePointer()) {
            image.data().put(values);
            if (channels == 3) {
                cvtColor(image, image, COLOR_RGB2BGR);
            }
            if (!imencode(".png", image, encoded)) {
                throw new IllegalStateException("OpenCV could not encode a %d × %d PNG.".formatted(width, height));
            }
            byte[] file = new byte[(int) encoded.limit()];
            encoded.get(file);
            return file;
        }
    }

    private static Mat decode(byte[] file, int flags) {
        try (Mat encoded = new Mat(1, file.length, CV_8U)) {
            encoded.data().put(file);
            Mat decoded = imdecode(encoded, flags);
            if (decoded.empty()) {
                decoded.close();
                throw new BadInputException(ImageHeader.DAMAGED);
            }
            return decoded;
        }
    }

    private static Levels levels(Mat image, int conversion) {
        try (Mat converted = new Mat()) {
            // Colour conversion takes only 8-bit, 16-bit and float values.
            image.convertTo(converted, image.depth() == CV_8U || image.depth() == CV_16U ? -1 : CV_32F);
            cvtColor(converted, converted, conversion);
            return levels(converted);
        }
    }

    private static Levels levels(Mat image) {
        try (Mat floats = new Mat()) {
            image.convertTo(floats, CV_32F);
            float[] values = new float[image.cols() * image.rows() * image.channels()];
            new FloatPointer(floats.data()).get(values);
            return new Levels(image.cols(), image.rows(), values);
        }
    }
}
