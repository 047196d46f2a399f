package org.oclvision.spark;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that each executor fetches once, however many tasks and queries use them. Shipments of the
 * same bytes are equal. Plain bytes suit every {@code spark.serializer}; Kryo cannot take records.
 */
final class Shipment implements Serializable {
  private static final long serialVersionUID = 1;

  /** By digest. Weak, so that Spark drops a broadcast when no DataFrame needs it any more. */
  private static final Map<SparkContext, Map<String, WeakReference<Shipment>>> SENT =
      new WeakHashMap<>();

  private final String digest;
  private final Broadcast<byte[]> bytes;

  private Shipment(String digest, Broadcast<byte[]> bytes) {
    this.digest = digest;
    this.bytes = bytes;
  }

  static synchronized Shipment of(SparkSession spark, byte[] bytes) {
    var sent = SENT.computeIfAbsent(spark.sparkContext(), context -> new HashMap<>());
    sent.values().removeIf(dropped -> dropped.refersTo(null));
    String digest = digestOf(bytes);
    WeakReference<Shipment> earlier = sent.get(digest);
    Shipment shipment = earlier == null ? null : earlier.get();
    if (shipment == null) {
      JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
      shipment = new Shipment(digest, context.broadcast(bytes));
      sent.put(digest, new WeakReference<>(shipment));
    }
    return shipment;
  }

  static Shipment ofValue(SparkSession spark, Serializable value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return of(spark, bytes.toByteArray());
  }

  byte[] bytes() {
    return bytes.value();
  }

  <T> T value(Class<T> type) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes()))) {
      return type.cast(in.readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("the driver and this executor run different versions", e);
    }
  }

  private static String digestOf(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shipment that && digest.equals(that.digest);
  }

  @Override
  public int hashCode() {
    return digest.hashCode();
  }

  @Override
  public String toString() {
    return digest.substring(0, 12);
  }
}
