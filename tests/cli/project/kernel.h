#ifdef __cplusplus
extern "C"
#endif
long scale_and_sum(int n, const int *in, int *scaled);
