file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ghostlight-video ${sources})
foreach(name IN ITEMS avcodec avformat avutil snappy swresample swscale)
  find_library(video_${name} ${name} REQUIRED)
  target_link_libraries(ghostlight-video PRIVATE ${video_${name}})
endforeach()
find_library(AVDEVICE_BY_SONAME libavdevice.so.62 REQUIRED) # Loaded on demand.
target_link_libraries(ghostlight-video PRIVATE ghost_video ghost_gpu ghost_io ${CMAKE_DL_LIBS})
