#ifndef IMAGING_H_
#define IMAGING_H_

namespace imaging {

// Blurs a ramp, and prints its last pixel.
void Show();

}  // namespace imaging

#endif  // IMAGING_H_
