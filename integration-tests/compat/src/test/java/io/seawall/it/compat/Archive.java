package io.seawall.it.compat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A jar or war that a test puts together. Entries are stored, as Spring Boot needs. */
final class Archive {
  private final Map<String, byte[]> entries = new LinkedHashMap<>();

  Archive(String... manifest) {
    add("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n" + String.join("\n", manifest) + "\n");
  }

  Archive add(String name, String text) {
    entries.put(name, text.getBytes(UTF_8));
    return this;
  }

  Archive addTree(String prefix, Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(file -> !file.equals(root)).toList()) {
        boolean isDirectory = Files.isDirectory(file);
        entries.putIfAbsent(
            prefix + root.relativize(file) + (isDirectory ? "/" : ""),
            isDirectory ? new byte[0] : Files.readAllBytes(file));
      }
    }
    return this;
  }

  /** Adds the probe's classes and its libraries, each under its prefix. */
  Archive addProbe(String classes, String libraries) throws IOException {
    if (!classes.isEmpty()) {
      add(classes, "");
    }
    for (Path jar : Probes.LIBRARIES) {
      entries.put(libraries + jar.getFileName(), Files.readAllBytes(jar));
    }
    return addTree(classes, Probes.CLASSES);
  }

  Path writeTo(Path file) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.setMethod(ZipOutputStream.STORED);
      for (Map.Entry<String, byte[]> content : entries.entrySet()) {
        CRC32 checksum = new CRC32();
        checksum.update(content.getValue());
        ZipEntry entry = new ZipEntry(content.getKey());
        entry.setSize(content.getValue().length);
        entry.setCrc(checksum.getValue());
        zip.putNextEntry(entry);
        zip.write(content.getValue());
      }
    }
    return file;
  }
}
