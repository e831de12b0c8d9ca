/* The tables that the loader insists on, and the product never calls. */

#define EMPTY_TABLE(api, Name) \
  __attribute__ ((visibility ("default"))) int api##Get##Name##ProcAddrTable ( \
      int version, void *table); \
  int api##Get##Name##ProcAddrTable (int version, void *table) \
  { \
    return 0; \
  } \
  extern int unused

EMPTY_TABLE (ze, DeviceExp);
EMPTY_TABLE (ze, Image);
EMPTY_TABLE (ze, ImageExp);
EMPTY_TABLE (ze, EventExp);
EMPTY_TABLE (ze, KernelExp);
EMPTY_TABLE (ze, Sampler);
EMPTY_TABLE (ze, PhysicalMem);
EMPTY_TABLE (ze, VirtualMem);
EMPTY_TABLE (ze, FabricVertexExp);
EMPTY_TABLE (ze, FabricEdgeExp);
EMPTY_TABLE (zes, Driver);
EMPTY_TABLE (zes, Device);
EMPTY_TABLE (zes, Scheduler);
EMPTY_TABLE (zes, PerformanceFactor);
EMPTY_TABLE (zes, Power);
EMPTY_TABLE (zes, Frequency);
EMPTY_TABLE (zes, Engine);
EMPTY_TABLE (zes, Standby);
EMPTY_TABLE (zes, Firmware);
EMPTY_TABLE (zes, Memory);
EMPTY_TABLE (zes, FabricPort);
EMPTY_TABLE (zes, Temperature);
EMPTY_TABLE (zes, Psu);
EMPTY_TABLE (zes, Fan);
EMPTY_TABLE (zes, Led);
EMPTY_TABLE (zes, Ras);
EMPTY_TABLE (zes, Diagnostics);
EMPTY_TABLE (zet, Device);
EMPTY_TABLE (zet, Context);
EMPTY_TABLE (zet, CommandList);
EMPTY_TABLE (zet, Module);
EMPTY_TABLE (zet, Kernel);
EMPTY_TABLE (zet, MetricGroup);
EMPTY_TABLE (zet, MetricGroupExp);
EMPTY_TABLE (zet, Metric);
EMPTY_TABLE (zet, MetricStreamer);
EMPTY_TABLE (zet, MetricQueryPool);
EMPTY_TABLE (zet, MetricQuery);
EMPTY_TABLE (zet, TracerExp);
EMPTY_TABLE (zet, Debug);
