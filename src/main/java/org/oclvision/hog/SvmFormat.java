package org.oclvision.hog;

import java.util.List;
import org.oclvision.internal.storage.StorageNode;
import org.oclvision.internal.storage.Words;

/** What OpenCV 2's {@code CvSVM} and the later {@code cv::ml::SVM} save. */
final class SvmFormat {
  private SvmFormat() {}

  static boolean matches(StorageNode node) {
    return node.has("svmType") || node.has("svm_type");
  }

  /** The weights and then the bias, signed so that the object scores above zero. */
  static float[] parse(StorageNode svm) {
    StorageNode kernel = svm.get("kernel").get("type");
    if (!kernel.text().equals("LINEAR")) {
      throw kernel.error("only a LINEAR SVM can be a detector, not " + Words.quote(kernel.text()));
    }
    if (svm.has("var_idx")) {
      throw svm.get("var_idx").error("an SVM trained on a part of the descriptor is not supported");
    }
    int sign = sign(svm);
    List<StorageNode> functions = svm.get("decision_functions").items();
    if (functions.size() != 1) {
      throw svm.get("decision_functions").error("expected 1, found " + functions.size());
    }
    double[] coefficients = decisionFunction(svm, functions.get(0));
    for (int i = 0; i < coefficients.length; i++) {
      coefficients[i] *= sign;
    }
    return HogModel.toFloats(coefficients);
  }

  /** A classifier's decision function is positive for its first label; the object is the larger. */
  private static int sign(StorageNode svm) {
    StorageNode kind = svm.get(svm.has("svmType") ? "svmType" : "svm_type");
    return switch (kind.text()) {
      case "EPS_SVR", "NU_SVR", "ONE_CLASS" -> 1;
      case "C_SVC", "NU_SVC" -> {
        StorageNode node = svm.get("class_labels");
        double[] labels = node.numbers();
        if (labels.length != 2) {
          throw node.error(
              "a detector needs a two-class SVM, and this has " + labels.length + " classes");
        }
        yield labels[0] > labels[1] ? 1 : -1;
      }
      default -> throw kind.error("unknown kind of SVM " + Words.quote(kind.text()));
    };
  }

  /** The sum of each support vector times its alpha, followed by minus rho. */
  private static double[] decisionFunction(StorageNode svm, StorageNode function) {
    List<StorageNode> vectors = svm.get("support_vectors").items();
    double[] alphas = function.get("alpha").numbers(function.get("sv_count").integer());
    if (vectors.isEmpty() || alphas.length == 0) {
      throw svm.error("it has no support vectors");
    }
    // Summing the alphas first reads each vector once, however often the index names it.
    double[] shares =
        function.has("index")
            ? sharesByIndex(function.get("index"), alphas, vectors.size())
            : function.get("alpha").numbers(vectors.size());
    int length = vectors.get(0).numbers(svm.get("var_count").integer()).length;
    double[] sum = new double[length + 1];
    for (int v = 0; v < shares.length; v++) {
      double[] vector = vectors.get(v).numbers(length);
      for (int i = 0; i < length; i++) {
        sum[i] += shares[v] * vector[i];
      }
    }
    sum[length] = -function.get("rho").number();
    return sum;
  }

  private static double[] sharesByIndex(StorageNode index, double[] alphas, int vectorCount) {
    double[] positions = index.numbers(alphas.length);
    double[] shares = new double[vectorCount];
    for (int i = 0; i < alphas.length; i++) {
      int vector = (int) positions[i];
      if (vector != positions[i] || vector < 0 || vector >= vectorCount) {
        throw index.error("item " + i + " names none of the " + vectorCount + " support vectors");
      }
      shares[vector] += alphas[i];
    }
    return shares;
  }
}
