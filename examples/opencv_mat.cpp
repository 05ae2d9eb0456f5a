// Gamma on part of a cv::Mat, in place of cv::pow, with the result in another cv::Mat.
#include <iostream>
#include <opencv2/core.hpp>
#include <pixkiln/pixkiln.hpp>

namespace pk = pixkiln;

int main() try {
  cv::Mat photo(480, 640, CV_8UC3);
  cv::randu(photo, 0, 256);
  const cv::Mat part = photo(cv::Rect(11, 7, 301, 200));

  const pk::Image image = pk::wrap({{part.cols, part.rows, 3, pk::Sample::u8}, part.data, part.step});
  const pk::Image light = pk::convert(image, {.to = pk::Sample::f32}) / 255;
  const pk::Image brighter = pk::convert(pk::pow(light, 0.5) * 255, {.to = pk::Sample::u8});
  std::cout << pk::explain(brighter);

  cv::Mat result(part.size(), CV_8UC3);
  pk::download(brighter, result.data, result.step);

  cv::Mat expected;
  part.convertTo(expected, CV_32F, 1.0 / 255);
  cv::pow(expected, 0.5, expected);
  expected.convertTo(expected, CV_8U, 255);
  const double difference = cv::norm(result, expected, cv::NORM_INF);
  std::cout << "greatest difference from OpenCV: " << difference << '\n';
  return difference == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
