package graphmodels;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs a program's main again and again in one JVM, taking turns with supervisor.py.
 *
 * <pre>java graphmodels.Host MAIN_CLASS [ARGUMENT...]</pre>
 *
 * <p>Each run has new streams and a new class loader, and so new static state. The loader turns the
 * program's calls of System.exit into calls of {@link #exit}, which ends only the run.
 *
 * <p>supervisor_protocol.py describes the two pipes. After a run that ends badly or leaves something
 * behind, the JVM ends with the status that the program would have had.
 */
public final class Host {
    private static final String GO_PIPE = System.getenv("GRAPHMODELS_GO_PIPE");
    private static final String DONE_PIPE = System.getenv("GRAPHMODELS_DONE_PIPE");
    private static final int WATCH_INTERVAL_MILLISECONDS = 50;
    private static final long NO_RUN = -1;
    private static final int MAX_THREADS_LISTED = 256;
    private static final Error EXIT_SIGNAL = new ExitSignal();

    /** The number of the current run, counted from 0. */
    private static volatile long currentRun;

    /** Whether the current run has called System.exit. */
    private static volatile boolean exited;

    /** Whether the program may add shutdown hooks. Only a JVM that really ends runs those. */
    private static volatile boolean usesShutdownHooks;

    private Host() {}

    /** Starts one thread for all the runs, since a new one costs as much as a small input. */
    public static void main(String[] args) throws InterruptedException {
        ThreadGroup programThreads = new ThreadGroup("main") {
            @Override
            public void uncaughtException(Thread thread, Throwable error) {
                if (!exited) {
                    super.uncaughtException(thread, error);
                }
            }
        };
        new Thread(programThreads, () -> serve(args), "main").start();
        haltIfRunOutlivesExit();
    }

    /** Stands in for the program's System.exit. Nothing that the run prints from now on counts. */
    public static void exit(int status) {
        if (usesShutdownHooks) {
            Runtime.getRuntime().exit(status);
        }
        if (status != 0) {
            Runtime.getRuntime().halt(status);
        }
        exited = true;
        throw EXIT_SIGNAL;
    }

    /**
     * Ends the JVM once the same run is seen twice to have called System.exit without ending.
     *
     * <p>Our exit stops only the thread that calls it, and another one may go on for ever.
     */
    private static void haltIfRunOutlivesExit() throws InterruptedException {
        long runSeenExiting = NO_RUN;
        while (true) {
            Thread.sleep(WATCH_INTERVAL_MILLISECONDS);
            if (exited && runSeenExiting == currentRun) {
                Runtime.getRuntime().halt(0);
            }
            runSeenExiting = exited ? currentRun : NO_RUN;
        }
    }

    /** Runs the program on each input, until this JVM is no longer fit for another run. */
    private static void serve(String[] args) {
        try (InputStream go = new FileInputStream(GO_PIPE);
                OutputStream done = new FileOutputStream(DONE_PIPE)) {
            do {
                renewStreams();
                runMain(args);
                boolean allThreadsEnded = joinProgramThreads();
                if (usesShutdownHooks) {
                    Runtime.getRuntime().exit(0);
                }
                boolean streamsAreOpen = FileDescriptor.in.valid() && FileDescriptor.out.valid();
                if (!allThreadsEnded || !streamsAreOpen) {
                    break;
                }
                exited = false;
                currentRun++;
                done.write('.');
            } while (go.read() > 0);
        } catch (IOException | InterruptedException ending) {
            // The supervisor has gone, or the program has interrupted its own thread.
        }
        Runtime.getRuntime().halt(0);
    }

    private static void renewStreams() throws IOException {
        boolean autoFlush = true;
        System.setIn(new BufferedInputStream(new RunInput()));
        System.setOut(new PrintStream(new RunOutput(FileDescriptor.out), autoFlush, "UTF-8"));
        System.setErr(new PrintStream(new RunOutput(FileDescriptor.err), autoFlush, "UTF-8"));
    }

    /** Loads the main class anew and calls its main. An uncaught exception ends the JVM. */
    private static void runMain(String[] args) {
        try {
            String mainClass = args[0];
            String[] programArguments = Arrays.copyOfRange(args, 1, args.length);
            RunLoader loader = new RunLoader();
            Thread.currentThread().setContextClassLoader(loader);
            Method main = loader.loadClass(mainClass).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) programArguments);
        } catch (Throwable error) {
            if (exited) {
                return;
            }
            Throwable cause = error instanceof InvocationTargetException ? error.getCause() : error;
            cause.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    /** Waits for the program's threads, as a JVM does. Returns false if daemon threads are left. */
    private static boolean joinProgramThreads() throws InterruptedException {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        Thread[] alive = new Thread[MAX_THREADS_LISTED];
        while (true) {
            int count = group.enumerate(alive);
            if (count <= 1) {
                return true; // Only this thread is left.
            }
            Thread next = otherNonDaemon(alive, count);
            if (next == null) {
                return false;
            }
            next.join();
        }
    }

    /** Returns a thread among the first {@code count} to wait for, or null if there is none. */
    private static Thread otherNonDaemon(Thread[] threads, int count) {
        for (int i = 0; i < count; i++) {
            if (threads[i] != Thread.currentThread() && !threads[i].isDaemon()) {
                return threads[i];
            }
        }
        return null;
    }

    /** Unwinds the stack of a thread that calls System.exit. It records no stack trace. */
    private static final class ExitSignal extends Error {
        private static final long serialVersionUID = 1L;

        ExitSignal() {
            super(
                    "System.exit",
                    /* cause= */ null,
                    /* enableSuppression= */ false,
                    /* writableStackTrace= */ false);
        }
    }

    /** The standard input of one run. Closing it leaves the real one open for the next run. */
    private static final class RunInput extends FilterInputStream {
        private static final InputStream REAL_INPUT = new FileInputStream(FileDescriptor.in);

        RunInput() {
            super(REAL_INPUT);
        }

        @Override
        public void close() {}
    }

    /** An output of one run. It cannot be closed, and drops what is written after System.exit. */
    private static final class RunOutput extends OutputStream {
        private static final Map<FileDescriptor, OutputStream> REAL_OUTPUTS = new HashMap<>();
        private final OutputStream real;

        RunOutput(FileDescriptor descriptor) {
            real = REAL_OUTPUTS.computeIfAbsent(descriptor, FileOutputStream::new);
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (!exited) {
                real.write(bytes, offset, length);
            }
        }
    }

    /** Defines the program's own classes anew. Libraries are shared, and so stay compiled. */
    private static final class RunLoader extends ClassLoader {
        /** The names of library classes. Kotlin's console keeps a buffer, so it is not shared. */
        private static final String LIBRARY_NAMES = "(java|graphmodels)\\..*|kotlin\\.(?!io\\.).*";

        private static final int READ_BUFFER_BYTES = 8192;

        /** The program's class files, each of which is read and patched once for all runs. */
        private static final Map<String, byte[]> CLASS_FILES = new HashMap<>();

        /** Stands in CLASS_FILES for a class that is not the program's. */
        private static final byte[] NOT_THE_PROGRAMS = new byte[0];

        private static final Map<String, Class<?>> SHARED_CLASSES = new HashMap<>();

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            synchronized (CLASS_FILES) {
                Class<?> loaded = SHARED_CLASSES.get(name);
                if (loaded == null) {
                    loaded = findLoadedClass(name);
                }
                if (loaded != null) {
                    return loaded;
                }

                byte[] classFile = CLASS_FILES.computeIfAbsent(name, RunLoader::readClassFile);
                if (classFile.length > 0) {
                    return defineClass(name, classFile, 0, classFile.length);
                }
                Class<?> shared = getParent().loadClass(name);
                SHARED_CLASSES.put(name, shared);
                return shared;
            }
        }

        /** Returns the patched file of one of the program's classes, or NOT_THE_PROGRAMS. */
        private static byte[] readClassFile(String name) {
            URL location = ClassLoader.getSystemResource(name.replace('.', '/') + ".class");
            if (location == null || name.matches(LIBRARY_NAMES)) {
                return NOT_THE_PROGRAMS;
            }
            boolean isInJdk = location.getProtocol().equals("jrt");
            if (isInJdk) {
                return NOT_THE_PROGRAMS;
            }
            try (InputStream in = location.openStream()) {
                ClassFile classFile = new ClassFile(readAll(in));
                if (classFile.callsMethodNamed("addShutdownHook")) {
                    usesShutdownHooks = true;
                }
                return classFile.withHostExit();
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        }

        /** Reads a stream to its end. Java 8 has no InputStream.readAllBytes. */
        private static byte[] readAll(InputStream in) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] buffer = new byte[READ_BUFFER_BYTES];
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                bytes.write(buffer, 0, count);
            }
            return bytes.toByteArray();
        }
    }

    /**
     * A class file, read as far as its constant pool. See section 4.4 of the JVM specification.
     *
     * <p>The pool's entries are numbered from 1. Each is a tag byte and a body, and refers to
     * others by their two-byte indexes. Every method that the class calls has an entry:
     *
     * <pre>
     * METHOD_REF -+- CLASS --------- UTF8 "java/lang/System"
     *             +- NAME_AND_TYPE - UTF8 "exit"
     * </pre>
     *
     * So all calls of System.exit are redirected by pointing that one entry at another class.
     */
    private static final class ClassFile {
        /** The pool's size follows a magic number and two version numbers. */
        private static final int POOL_SIZE_OFFSET = 8;

        private static final int FIRST_ENTRY_OFFSET = 10;

        // The tags of the entries.
        private static final int UTF8 = 1;
        private static final int INTEGER = 3;
        private static final int FLOAT = 4;
        private static final int LONG = 5;
        private static final int DOUBLE = 6;
        private static final int CLASS = 7;
        private static final int STRING = 8;
        private static final int FIELD_REF = 9;
        private static final int METHOD_REF = 10;
        private static final int INTERFACE_METHOD_REF = 11;
        private static final int NAME_AND_TYPE = 12;
        private static final int METHOD_HANDLE = 15;
        private static final int METHOD_TYPE = 16;
        private static final int DYNAMIC = 17;
        private static final int INVOKE_DYNAMIC = 18;
        private static final int MODULE = 19;
        private static final int PACKAGE = 20;

        /** The file. Its unsigned two-byte numbers are read and written as chars. */
        private final ByteBuffer bytes;

        /** One more than the last index in the pool, and so the index that a new entry gets. */
        private final int poolSize;

        /** The tag of each entry, by its index. */
        private final int[] tags;

        /** The offset of each entry's body, by its index. */
        private final int[] bodies;

        /** The offset of the first byte after the pool. */
        private final int poolEnd;

        ClassFile(byte[] file) {
            bytes = ByteBuffer.wrap(file);
            poolSize = bytes.getChar(POOL_SIZE_OFFSET);
            tags = new int[poolSize];
            bodies = new int[poolSize];
            int offset = FIRST_ENTRY_OFFSET;
            for (int index = 1; index < poolSize; index++) {
                int tag = bytes.get(offset);
                int body = offset + 1;
                tags[index] = tag;
                bodies[index] = body;
                offset = body + bodyLength(tag, body);
                if (tag == LONG || tag == DOUBLE) {
                    index++; // These take up two indexes.
                }
            }
            poolEnd = offset;
        }

        boolean callsMethodNamed(String name) {
            for (int index = 1; index < poolSize; index++) {
                if (tags[index] == METHOD_REF && methodName(index).equals(name)) {
                    return true;
                }
            }
            return false;
        }

        /** Returns the file with System.exit turned into Host.exit, which takes two new entries. */
        byte[] withHostExit() throws IOException {
            int hostNameIndex = poolSize;
            int hostClassIndex = poolSize + 1;
            for (int index = 1; index < poolSize; index++) {
                if (isSystemExit(index)) {
                    bytes.putChar(bodies[index], (char) hostClassIndex);
                }
            }
            bytes.putChar(POOL_SIZE_OFFSET, (char) (poolSize + 2));

            ByteArrayOutputStream patched = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(patched);
            out.write(bytes.array(), 0, poolEnd);
            out.writeByte(UTF8);
            out.writeUTF("graphmodels/Host");
            out.writeByte(CLASS);
            out.writeChar(hostNameIndex);
            out.write(bytes.array(), poolEnd, bytes.limit() - poolEnd);
            return patched.toByteArray();
        }

        private boolean isSystemExit(int index) {
            return tags[index] == METHOD_REF
                    && className(index).equals("java/lang/System")
                    && methodName(index).equals("exit");
        }

        private String className(int methodIndex) {
            int classIndex = bytes.getChar(bodies[methodIndex]);
            return nameIn(classIndex);
        }

        private String methodName(int methodIndex) {
            int nameAndTypeIndex = bytes.getChar(bodies[methodIndex] + Character.BYTES);
            return nameIn(nameAndTypeIndex);
        }

        /** Returns the name in a CLASS or NAME_AND_TYPE entry. Both begin with a UTF8's index. */
        private String nameIn(int index) {
            int textIndex = bytes.getChar(bodies[index]);
            int body = bodies[textIndex];
            int length = bytes.getChar(body);
            int start = body + Character.BYTES;
            return new String(bytes.array(), start, length, StandardCharsets.UTF_8);
        }

        /** Returns the length in bytes of the body that begins at the offset {@code body}. */
        private int bodyLength(int tag, int body) {
            switch (tag) {
                case UTF8:
                    return Character.BYTES + bytes.getChar(body); // Its length, and then its text.
                case CLASS:
                case STRING:
                case METHOD_TYPE:
                case MODULE:
                case PACKAGE:
                    return 2;
                case METHOD_HANDLE:
                    return 3;
                case INTEGER:
                case FLOAT:
                case FIELD_REF:
                case METHOD_REF:
                case INTERFACE_METHOD_REF:
                case NAME_AND_TYPE:
                case DYNAMIC:
                case INVOKE_DYNAMIC:
                    return 4;
                case LONG:
                case DOUBLE:
                    return 8;
                default:
                    throw new ClassFormatError("unknown tag in the constant pool: " + tag);
            }
        }
    }
}
